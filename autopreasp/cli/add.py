import click


@click.command("add")
@click.argument("extras", metavar="EXTRA...", nargs=-1, required=True)
def command(extras: tuple[str, ...]) -> None:
    """Download and add extras: asr, train, accent, stats or dask."""
    from autopreasp.setup.extras import add_extra

    for extra in extras:
        add_extra(extra)
        click.echo(f"The extra {extra} is ready.")
