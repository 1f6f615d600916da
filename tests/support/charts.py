import html
import json
import re


def chart_in(response):
    """The data of a page's first chart."""
    found = re.search(r'data-chart="([^"]+)"', response.raise_for_status().text)
    return json.loads(html.unescape(found[1]))
