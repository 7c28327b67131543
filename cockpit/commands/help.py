"""`cockpit help`."""

import click

from ...models.errors import BadInput


@click.command("help")
@click.argument("words", nargs=-1, metavar="[COMMAND...]")
@click.pass_context
def help_command(ctx: click.Context, words: tuple[str, ...]) -> None:
    """Show the help of a command."""
    context = ctx.find_root()
    for word in words:
        group = context.command
        command = group.get_command(context, word) if isinstance(group, click.Group) else None
        if command is None:
            raise BadInput(
                f"there is no command {' '.join(words)}; `{context.command_path} --help` lists what there is"
            )
        context = click.Context(command, parent=context, info_name=word)
    click.echo(context.get_help())
