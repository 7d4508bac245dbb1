from pathlib import Path

import click


@click.command("doctor")
@click.option("--out", type=Path, metavar="FILE", help="Save the findings too.")
def command(out: Path | None) -> None:
    """Say what is installed, and what is wrong."""
    from autopreasp.io.atomic import write_bytes
    from autopreasp.setup.doctor import described, examine

    checks = examine()
    if out:
        write_bytes(described(checks).encode(errors="replace"), out)
    click.echo(described(checks))
    raise SystemExit(int(any(check.remedy for check in checks)))
