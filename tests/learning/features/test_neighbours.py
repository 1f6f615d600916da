import numpy as np

from halver.learning.features.neighbours import smooth, unit_length


def test_many_anchors_give_the_same_neighbours_in_groups_as_one_by_one():
    vectors = unit_length(np.random.default_rng(0).normal(size=(1050, 8)).astype(np.float32))
    documents, anchors = vectors[:50], vectors[50:]
    ungroupable = np.vstack([anchors, np.zeros((1, 8), np.float32)])
    assert np.allclose(smooth(documents, anchors), smooth(documents, ungroupable), atol=1e-6)
