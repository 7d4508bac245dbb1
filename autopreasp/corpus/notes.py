"""What reading a folder of labels met that its owner should know."""

from collections import Counter
from dataclasses import dataclass, field, replace

from autopreasp.errors import option

_SHOWN = 3


@dataclass
class Notes:
    """Each list holds places, such as `anna/cat.wav at 0.26 s`."""

    failures: dict[str, str] = field(default_factory=dict)  # for each file that could not be used, the message
    unmatched: list[str] = field(default_factory=list)
    contradictory: list[str] = field(default_factory=list)
    unlabelled: list[str] = field(default_factory=list)  # files without the manual tier
    other_tiers: set[str] = field(default_factory=set)  # the tiers that they have
    repeated: list[str] = field(default_factory=list)
    other_labels: Counter[str] = field(default_factory=Counter)  # on the manual tier, with no meaning given
    labelled: int = 0
    given_away: int = 0  # tokens whose interval starts or ends exactly at a labelled boundary

    @property
    def leaks(self) -> bool:
        return self.given_away > self.labelled / 2

    def lines(self, *, unmatched_count_as: str) -> list[str]:
        listed = {
            f"Manual marks that match no token, {unmatched_count_as}": self.unmatched,
            "Tokens with contradictory labels, left out": self.contradictory,
            "Copies of a token in another file, left out": self.repeated,
            "Files without the manual tier, passed over": self.unlabelled,
        }
        lines = [
            f"{what}: {len(places)} ({'; '.join(places[:_SHOWN])}{'; ...' if len(places) > _SHOWN else ''})."
            for what, places in listed.items()
            if places
        ]
        if self.leaks:
            lines.append(
                f"These figures flatter: {self.given_away} of {self.labelled} tokens share a boundary with the manual "
                f"tier, so their search windows give the answer away. Use an aligner's tier ({option('tier')}), or "
                f"windows "
                f"drawn without regard to the labels ({option('windows')})."
            )
        return lines

    def unread(self) -> list[str]:
        """The labels that were passed over, in case they are the ones meant."""
        labels = ", ".join(f"{label!r} ({count})" for label, count in self.other_labels.most_common(12))
        advice = f"Name your labels with {option('pre_label')} or {option('vot_label')}."
        return [f"The manual tier also holds {labels}. {advice}"] if labels else []

    def why_so_few(self) -> str:
        """What may explain a lack of labels, as sentences to end an error with."""
        reasons = [*replace(self, given_away=0).lines(unmatched_count_as="left out"), *self.unread()]
        if self.other_tiers:
            reasons.append(
                f"Their tiers are {', '.join(map(repr, sorted(self.other_tiers)[:20]))} ({option('manual')})."
            )
        if self.failures:
            reasons.append(f"Files that could not be used: {len(self.failures)}. {next(iter(self.failures.values()))}")
        return "".join(f" {reason}" for reason in reasons)


def place(file: str, time: float) -> str:
    return f"{file} at {time:.2f} s"
