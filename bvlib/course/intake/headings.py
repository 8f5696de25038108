"""What each system calls the columns of its grade sheet. tests/lms.py cites the sources."""


def _labels(text: str) -> list[str]:
    return text.split(", ")


IDS = _labels(
    "id, canvas user id, sis user id, sis login id, username, nombre de usuario, login, login id, user id, "
    "orgdefinedid, student id, id de estudiante, id number, id-nummer, email, email address, e-mail-adresse, "
    "adresse de courriel, dirección de correo"
)
NAMES = [
    [whole] for whole in _labels("student, full name, vollständiger name, nom complet, nombre completo, name")
]
NAMES += [["first name", "last name"], ["firstname", "lastname"]]
GROUP = _labels("group, group name, team, gruppe, groupe, grupo, groep, gruppo")
# Moodle's words, in English, German, French, Spanish, Dutch, Italian, Portuguese and Japanese.
IDENTIFIER = _labels("identifier, id, identifiant, identificador, identificatie, identificativo")
PARTICIPANT = _labels("participant, teilnehmer/in, participante, deelnemer, partecipante, 参加者")
STATUS = _labels("status, statut, estado, stato, ステータス")
GRADE = _labels("grade, bewertung, note, calificación, valutazione, avaliação")
SCALE = _labels("scale, skala, barème, escala, schaal, scala, 評価尺度")
MAXIMUM = _labels(
    "maximum grade, bestwertung, note maximale, calificación máxima, maximaal cijfer, valutazione massima, "
    "nota máxima, 最大評点"
)
NUMBER = r"\d+(?:[.,]\d+)*"
GRADE_COLUMNS = {
    "blackboard": rf"(?P<title>.*?) *\[[^\[\]:]+: *(?P<calculated>[^\d\]]+)?(?P<most>{NUMBER})[^\[\]]*\]( *\|\d+)?",
    "brightspace": rf"(?P<title>.*) Points Grade( <(.*MaxPoints:(?P<most>{NUMBER}))?.*)?",
    "canvas": r"(?P<title>.*) \(\d+\)",
}
