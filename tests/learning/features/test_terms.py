from sklearn.feature_extraction import FeatureHasher

from halver.learning.features.terms import COLUMNS, count_terms


def test_terms_keep_the_columns_that_caches_and_model_files_hold():
    found = count_terms(["Prices of öl, prices"], "en")
    hasher = FeatureHasher(COLUMNS, input_type="string", alternate_sign=False)
    stems = ["price", "of", "öl", "price"]
    grams = [" of ", " öl ", *2 * [" pri", "pric", "rice", "ices", "ces "]]
    assert (found.stems != hasher.transform([stems])).nnz == 0
    assert (found.grams != hasher.transform([grams])).nnz == 0
