from pathlib import Path

import click


@click.command("install-plugin")
@click.option("--folder", type=Path, help="Praat's preferences folder.  [default: those of Praat 6 and Praat 7]")
@click.option("--uninstall", is_flag=True, help="Remove the plugin.")
def command(folder: Path | None, uninstall: bool) -> None:
    """Add autopreasp's commands to Praat."""
    from autopreasp.setup import plugin as install

    folders = [folder] if folder else install.preference_folders()
    if uninstall:
        click.echo("\n".join(f"Removed {plugin}" for plugin in install.uninstall(folders)) or "It was not installed.")
        return
    install.self_check()
    click.echo("A test token was measured correctly.")
    for plugin in install.install(folders):
        click.echo(f"Installed {plugin}")
    click.echo('Restart Praat, select a Sound and its TextGrid, and click "Measure pre-aspiration...".')
