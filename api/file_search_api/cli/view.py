"""`file-search view`: saves the picture of a page that `view_page` gives a model."""

from pathlib import Path
from typing import Annotated

import typer

from file_search import FileSearchError
from file_search_api.cli.common import AsJson, CacheDir, NoCache, loaded_run, reporting_errors
from file_search_api.cli.navigate import among
from file_search_api.cli.terminal import print_json, printable

commands = typer.Typer()


@commands.command()
def view(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A path, or a file's name among the PATHs.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="The folder or archive that holds FILE.", readable=False),
    ] = None,
    page: Annotated[int | None, typer.Option("--page", "-p", help="The page, from 1.")] = None,
    line_number: Annotated[
        int | None, typer.Option("--line-number", "--line", "-l", help="Show this line's page, and mark it.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Where to save it. By default, NAME-page-N.png."),
    ] = None,
    cache_dir: CacheDir = None,
    no_cache: NoCache = False,
    as_json: AsJson = False,
) -> None:
    """Save a picture of one page of a PDF or of a picture file, and print where it is."""
    with reporting_errors(as_json):
        name, attached = among(file, paths or [])
        with loaded_run(attached, cache_dir=cache_dir, no_cache=no_cache, page_images=True) as run:
            reply = run.view_page(name, page, line_number)
        suffix = "png" if reply.media_type == "image/png" else "jpg"
        target = output or Path(f"{Path(reply.file).stem}-page-{reply.page}.{suffix}")
        _save(reply.image, target)
    if as_json:
        print_json(reply)
        return
    if reply.message:
        typer.echo(printable(reply.message), err=True)
    typer.echo(printable(str(target)))


def _save(image: bytes, target: Path) -> None:
    """In the format that the name asks for."""
    import io

    from PIL import Image

    try:
        Image.open(io.BytesIO(image)).save(target, quality=90)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "its name should end in .png or .jpg"
        raise FileSearchError("invalid_arguments", f"{target} could not be written: {cause}.") from error
