"""Makes a small corpus go the way of a large one."""

from halver.learning import checkpoint, model, policy


def use_shortlist(monkeypatch, size=30):
    monkeypatch.setattr(policy, "SCORED_WHOLE", 50)
    monkeypatch.setattr(policy, "FEWEST_LISTED", 5)
    monkeypatch.setattr(checkpoint, "SHORTLIST", size)


def limit_exact_labels(monkeypatch, count):
    for module in (model, policy):
        monkeypatch.setattr(module, "EXACT_LABELS", count)
    monkeypatch.setattr(checkpoint, "REFITTED", count // 2)
