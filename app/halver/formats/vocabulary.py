"""What people call their columns, in several languages."""

import re
from collections import Counter
from collections.abc import Iterable

EXPORT_ID = "halver_id"
# The last column of an export that holds duplicates: the id of the row that each one repeats.
EXPORT_DUPLICATE_OF = "halver_duplicate_of"


def words(name: str) -> list[str]:
    """The lower-case words of a name, however they are joined: `reviewText`, `Review text`."""
    return re.findall(r"[^\s_\-.:()#]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def key(name: str) -> str:
    """The spelling under which a name is listed here."""
    return "".join(words(name))


def unwrapped(columns: Iterable[str]) -> dict[str, str]:
    """Each column's name without the object that wraps most of them, such as Reddit's `data`."""
    names = {column: column for column in columns}
    wrappers = Counter(column.partition(".")[0] for column in names if "." in column)
    has_own_text = any(is_known(column) and key(column) not in IDS for column in names)
    for wrapper, count in wrappers.most_common(1):
        if 2 * count > len(names) and not has_own_text:  # a post's `user` is no wrapper
            inner = {column: column.removeprefix(f"{wrapper}.") for column in names}
            return {column: column if name in names else name for column, name in inner.items()}
    return names


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


IDS = _names("""
    halverid id docid documentid recordid textid itemid rowid uid uuid guid identifier pmid
    nr nummer kennung identifiant identificador 编号 編號 序号 番号 번호 номер
""")

TITLES = _names("""
    title ti headline heading subject subjectline articletitle documenttitle primarytitle
    titleprimary itemtitle
    titel betreff überschrift titre objet título titulo asunto assunto titolo oggetto onderwerp
    tytuł заголовок название тема 标题 標題 题目 题名 主题 タイトル 件名 제목 العنوان
""")

ABSTRACTS = _names("abstract ab abstractnote zusammenfassung résumé resumen resumo аннотация 摘要")

# A column with one of these names holds the text, however long the others are.
BODIES = ABSTRACTS | _names("""
    text body content fulltext bodytext selftext inhalt texte contenu texto contenido conteúdo testo
    tekst inhoud treść текст 文本 正文 内容 內容 本文 テキスト 텍스트 본문 내용 نص النص
""")

# These often hold the text, but as often a remark beside it.
LIKELY_BODIES = _names("""
    review comment comments feedback message description summary sentence tweet post document
    article answer response question utterance narrative paragraph passage transcript complaint
    kommentar bewertung nachricht beschreibung antwort satz commentaire avis réponse comentario
    comentário mensaje descripción reseña respuesta commento recensione opmerking комментарий
    отзыв сообщение 评论 評論 评价 留言 描述 句子 コメント レビュー 리뷰 댓글
""")

# A name with one of these words is about the document, and may be long without being its text.
METADATA = _names("""
    author authors autor autoren auteur auteurs autores editor editors keyword keywords terms
    mesh tags schlagwörter address affiliation affiliations journal source publisher references
    funding copyright url link links doi email file path attachments date label labels category
    categories 作者 关键词 来源
""")


def is_known(name: str) -> bool:
    """Whether this is a usual name for an id or a text, and so a sign of a header."""
    return len(name) < 40 and key(name) in _KNOWN


_KNOWN = IDS | TITLES | BODIES | LIKELY_BODIES

_NO_ABSTRACT = re.compile(
    r"\W*(n\W?a|nan|null|none|not available|无|暂无摘要"
    r"|(no|without|kein|keine|sin|sem|pas de) (abstract|summary|zusammenfassung|résumé|resum\w+)"
    r"( (is |was )?(available|provided|found|given|vorhanden|verfügbar|dispon\w+))?"
    r"( for this \w+)?"
    r"|(an )?(abstract|résumé|resum\w+) (is )?(not |non |no |un)(available|provided|dispon\w+)"
    r"|(this \w+ (has no|does not have an)|there is no) abstract( for this \w+)?)?\W*",
    re.IGNORECASE,
)


def says_no_abstract(text: str) -> bool:
    """Whether this is what databases write for a missing one: "[No abstract available]"."""
    return len(text) < 100 and bool(_NO_ABSTRACT.fullmatch(text))
