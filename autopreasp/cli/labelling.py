"""The options of `train` and `evaluate` that say where the labels are."""

import click

from autopreasp.cli.common import folder_options, together, token_options

_MEANINGS = {
    "pre": "pre-aspiration.  [default: pre,pre-aspiration,preaspiration]",
    "breathy": "breathy voice.  [default: br,breathy]",
    "closure": "closure.  [default: clo,closure]",
    "vot": "a positive VOT.  [default: vot]",
    "prevoicing": "prevoicing.  [default: prevoiced,prevoicing]",
    "absent": "a token without pre-aspiration.  [default: absent]",
}

label_options = together(
    click.option("--manual", metavar="TIER", help="The tier that holds your own labels."),
    *(
        click.option(f"--{name}-label", metavar="A,B", help=f"Your labels for {text}")
        for name, text in _MEANINGS.items()
    ),
    click.option("--unmarked-absent", is_flag=True, help="A token with no label has no pre-aspiration."),
    token_options,
    click.option(
        "--paper-window", is_flag=True, help="Search from 50 ms before to 60 ms after each label. It flatters."
    ),
    folder_options,
    click.option("--from", "start", metavar="MODEL", help="Adapt this model: default, or a trained model's folder."),
    click.option(
        "--network/--no-network",
        default=None,
        help="In adapting, train the network too.  [default: with the extra train]",
    ),
    click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="For training."),
)
