"""What kind of token a word or a mark is: a stop word, a cue that a term is being defined, or a word that counts."""

from collections.abc import Mapping
from functools import cache

lazy from stop_words import safe_get_stop_words

from kinpath.queries.language import ENGLISH_STOP_WORDS
from kinpath.words import folded

# A kind is a small number, since kernels index by it.
WORD, CALLED, DEFINES, NUMBER, STOP, A, THE, OF, BE, AS, AND, OR, WHICH, VERB_AHEAD = range(14)
COMMA, OPEN, CLOSE, QUOTE, COLON, DASH, END, LINE, MARK, HEADING, EMPHASIS = range(14, 25)
KINDS = MARK + 1
"""How many kinds can stand beside a phrase. Markup is looked through."""

_MARKS = {
    COMMA: ", ، 、 ，",
    OPEN: "( [ （",
    CLOSE: ") ] ）",
    QUOTE: "\" “ ” ‘ ’ ' « » „",
    COLON: ": ：",
    DASH: "— – -",
    END: ". ? ! ; 。 ？ ！ । ؟",
    HEADING: "#",
    EMPHASIS: "**",
}
MARKS = {"\n": LINE} | {mark: kind for kind, marks in _MARKS.items() for mark in marks.split()}

_ENGLISH = {
    STOP: " ".join(ENGLISH_STOP_WORDS)
    + """ above according across actually again almost along already although always am among another anything around
    away because become becomes became behind below beside besides beyond cannot can't couldn't didn't doesn't doing
    don't done down e.g either else enough especially etc even ever every everyone everything few further generally get
    gets got having he's hence hers herself himself however i'm i've include includes including indeed instead isn't
    it's itself just least less let let's like likely made mainly make makes many more moreover most mostly much myself
    nearly neither never no none nothing now often once one ones only other others otherwise ours out over own per
    perhaps quite rather really said same say says see seem seems several simply since someone something sometimes
    still that's themselves there's thereby therefore they're though three throughout thus together toward towards two
    typically under unless unlike up use used uses using usually various versus via wasn't we'll we're whatever whenever
    whereas whether within without won't yet you'll you're yours yourself""",
    A: "a an",
    THE: "the",
    OF: "of",
    BE: "is are",
    AS: "as",
    AND: "and",
    OR: "or",
    WHICH: "which who where",
    VERB_AHEAD: "to can could may might must shall should will would not we you they it he she",
    CALLED: "called termed known named dubbed call calls term referred coined define",
    DEFINES: "refers refer occurs describes defined involves consists happens",
}
# The published lists for these languages hold nouns such as "force" and "trabajo", which could then be no keyword.
_STOP_WORDS = {
    "fr": """à ai ainsi alors après au aucun aussi autre autres aux avait avant avec avoir beaucoup bien c' ce ceci
        cela celle celles celui ces cet cette ceux chaque chez comme comment contre dans déjà depuis deux doit donc
        dont elle elles en encore entre et étaient était été être eux fait faire ici il ils je leur leurs lors lorsque
        lui ma mais me même mes moins mon ne ni non nos notre nous on ont ou où par parce pas pendant peu peut peuvent
        plus plusieurs pour pourquoi puis quand que quel quelle quelques qui sa sans se selon sera ses si soit son
        sous souvent sur ta te tes toujours tous tout toute toutes très tu vers vos votre vous y a car""",
    "es": """a al algo algunas algunos ante antes aquí así aunque cada como con contra cual cuando desde después donde
        dos durante e ella ellas ellos en entre era eran esa ese eso esos esta estaba están estas este esto estos fue
        fueron ha había hace hacia han hasta hay le les lo más me mi mientras mismo mucho muchos muy nada ni no nos
        nuestra nuestro o otra otras otro otros para pero poco por porque puede pueden que quien se sea según ser si
        sido siempre sin sino sobre solo su sus también tan tanto te tiene tienen toda todas todo todos tu u unas unos
        y ya yo""",
    "pt": """à ainda além antes ao aos apenas após aquele aqui às assim até cada com como contra depois desde dois
        durante e é ela elas ele eles em entre era eram essa esse esta estão estas este estes eu foi foram há isso
        isto já lhe mais mas me mesmo meu minha muito muitos na não nas nem no nos nossa nosso num numa onde ou outra
        outras outro outros para pela pelas pelo pelos pode podem por porque qual quando que quem se seja sem sempre
        ser seu seus sido só sobre sua suas também tem têm ter tinha toda todas todo todos você""",
    "it": """a ad agli ai al alla alle allo altri altro anche ancora che chi ci ciò come con contro così cui da dagli
        dai dal dalla dalle degli delle dello dopo dove due durante e è ed era erano essere fra fu già ha hanno i in
        io lei loro lui ma mentre mi molto molti ne negli nei nel nella nelle noi non nostro o ogni per perché però
        più poi possono prima può qual quale quali quando quella quelli quello questa queste questi questo qui se
        sempre senza si sia solo sopra sotto su sua sue sui sul sulla suo suoi tra tutta tutte tutti tutto uno viene
        voi""",
}
_LINKS = {
    "fr": {OF: "de du des d'", THE: "le la les l'", A: "un une", BE: "est sont", CALLED: "appelé appelée appelle"},
    "es": {OF: "de del", THE: "el la los las", A: "un una", BE: "es son", CALLED: "llamado llamada llama denomina"},
    "pt": {OF: "de do da dos das", THE: "o a os as", A: "um uma", BE: "são", CALLED: "chamado chamada"},
    "it": {OF: "di del della dei dell'", THE: "il lo la gli le l'", A: "un una", BE: "sono", CALLED: "chiamato detto"},
    "de": {THE: "der die das", A: "ein eine", BE: "ist sind", CALLED: "sogenannte sogenannten"},
    "nl": {OF: "van", THE: "de het", A: "een", BE: "is zijn", CALLED: "zogenaamde"},
}
_NAMES = """
    ar arabic hy armenian eu basque ca catalan cs czech da danish nl dutch en english et estonian fi finnish fr french
    de german el greek hi hindi hu hungarian id indonesian ga irish it italian lt lithuanian ne nepali no norwegian
    fa persian pl polish pt portuguese ro romanian ru russian sr serbian es spanish sv swedish ta tamil tr turkish
    yi yiddish zh chinese ja japanese ko korean uk ukrainian bg bulgarian he hebrew sk slovak vi vietnamese cy welsh
""".split()  # noqa: SIM905
LANGUAGES = dict(zip(_NAMES[::2], _NAMES[1::2], strict=True))
_CODES = {name: code for code, name in LANGUAGES.items()} | {
    "nb": "no",
    "nn": "no",
    "eng": "en",
    "porter": "en",
    "fra": "fr",
    "fre": "fr",
    "deu": "de",
    "ger": "de",
    "spa": "es",
    "por": "pt",
    "ita": "it",
    "nld": "nl",
    "dut": "nl",
}


def language_code(language: str) -> str:
    """`fr` for `French`, `fr-CA` or `fra`. A language that Kinpath has no name for stays as its tag."""
    name = language.strip().lower().replace("_", "-").partition("-")[0]
    return _CODES.get(name, name)


@cache
def kinds_of_words(language: str) -> Mapping[str, int]:
    """The kind of each folded word of a language that is not a plain `WORD`."""
    lists = _ENGLISH
    if language != "en":
        stop_words = safe_get_stop_words(LANGUAGES[language]) if language in LANGUAGES else []
        lists = {STOP: _STOP_WORDS.get(language) or " ".join(stop_words), **_LINKS.get(language, {})}
    return {folded(word): kind for kind, words in lists.items() for word in words.split()}
