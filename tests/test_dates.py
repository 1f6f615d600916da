from datetime import date

import pytest

from halver import dates
from halver.dates import DateOrder

MARCH_25 = [
    "25/03/2024",
    "03/25/24 2:15 PM",
    "3/25/2024, 2:15:07 pm",
    "25.03.2024",
    "25. 3. 2024 14:15",
    "25-03-24",
    "25 Mar 2024",
    "25-Mar-24",
    "March 25, 2024 at 2:15 PM",
    "Monday, 25th of March 2024",
    "2024 Mar 25",
    "Mon, 25 Mar 2024 23:59:00 -0800 (PST)",
    "Mon, 25 Mar 2024 00:10:00 GMT",
    "Mon Mar 25 20:19:24 +0000 2024",
    "Mon Mar 25 20:19:24 2024",
    "2024-03-25T23:15:00.000Z",
    "2024-03-25 14:15:00+05:30",
    "2024/03/25/",
    "2024.03.25",
    "2024年3月25日",
    "Montag, 25. März 2024 um 14:15",
    "25. Mrz 24",
    "lundi 25 mars 2024 à 14:15",
    "25 de marzo de 2024",
]


@pytest.mark.parametrize("text", MARCH_25)
def test_a_date_is_read_however_it_is_spelled(text):
    assert set(dates.readings(text)) - {None} == {date(2024, 3, 25)}


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            "5",
            "2024",
            "2024.5",
            "1.2.10",
            "10-20",
            "may",
            "may 5",
            "5 jui 2024",
            "14:15",
            "31/02/2024",
        ),
        *("2024-13-01", "room 12 market 2024", "I may pay 5 in 2024", "0301/25/2024", "1/2/3"),
    ],
)
def test_other_cells_are_no_dates(text):
    assert dates.readings(text) == dates.NO_DATE


@pytest.mark.parametrize(
    ("column", "order"),
    [
        (["03/04/2024", "25/03/2024", "n/a"], DateOrder.DAY_FIRST),
        (["03/04/2024", "03/25/2024", "4 Mar 2024"], DateOrder.MONTH_FIRST),
        (["03/04/2024", "2024-03-25"], None),
        (["25/03/2024", "03/25/2024"], None),
    ],
)
def test_only_a_whole_column_settles_the_order(column, order):
    assert dates.settled_order(map(dates.readings, column)) is order
