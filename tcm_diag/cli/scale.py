"""The `scale` command and its three subcommands."""

from typing import Any

import click

from tcm_diag.cli import options as flags
from tcm_diag.cli.running import call, user_errors
from tcm_diag.messages import LANGUAGES, Message, translate

_scale_name = click.argument("name", required=False)
outcome_columns = flags.together(
    click.option("--outcome", metavar="COL", help="The outcome's column."),
    click.option("--time", metavar="COL", help="The follow-up time's column."),
)
force_file = click.option("--force", is_flag=True, help="Replace the file if it exists.")


def tell(sentence: Message, lang: str) -> None:
    click.echo(translate(sentence, lang), err=True)


class _ShowsByDefault(click.Group):
    """`tcm-diag scale [NAME]` is short for `tcm-diag scale show [NAME]`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if named else ["show", *args])


@click.group(cls=_ShowsByDefault, short_help="Show a scale, write its entry template, or draft one.")
def scale() -> None:
    """Show a scale, write its entry template, or draft one from a data file.

    NAME is a bundled scale or a scale file. Without it, the gastritis questionnaire is used.
    """


@scale.command()
@_scale_name
@flags.printing
def show(name: str | None, format: str, lang: str | None) -> None:
    """List a scale's items, choices and syndromes."""
    with user_errors(lang) as lang:
        from tcm_diag.report import terminal

        terminal.show(call("show_scale", {"scale": name, "lang": lang}, lang), format, lang)


@scale.command()
@_scale_name
@click.option("--out", metavar="FILE", required=True, help="The .xlsx file to write.")
@force_file
@click.option(
    "--lang", type=click.Choice(LANGUAGES), help="Language of the headers and choices. [default: zh]"
)
def template(name: str | None, **options: Any) -> None:
    """Write an Excel sheet with drop-down choices to enter forms into."""
    with user_errors(options["lang"]) as lang:
        call("write_template", {"scale": name, **options}, lang)
        tell(Message("Wrote {path}. Enter one patient a row.", path=options["out"]), lang)


@scale.command()
@click.argument("data")
@click.option("--out", metavar="FILE", help="The .toml file to write. [default: print it]")
@force_file
@flags.labels
@outcome_columns
@flags.reading
@flags.language
def draft(missing: str | None, **options: Any) -> None:
    """Draft a scale file from DATA, for you to edit."""
    with user_errors(options["lang"]) as lang:
        from tcm_diag.data.scale_writer import scale_text

        drafted = call("draft_scale", options | {"lang": lang}, lang)
        if options["out"] is None:
            click.echo(scale_text(drafted).encode(), nl=False)
            return
        done = Message(
            "Wrote {path}, with {items} items and {labels} syndromes. Edit it, then give it to --scale.",
            path=options["out"],
            items=len(drafted.items),
            labels=len(drafted.syndromes),
        )
        tell(done, lang)
