import pytest

from shatterproof.files import read
from shatterproof.values.errors import InputError


@pytest.fixture
def reading(tmp_path):
    """Save text or bytes exactly as given, and read the file back."""

    def save_and_read(content, kind=None, layout=None, name="data.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(path, kind, layout=layout)

    return save_and_read


@pytest.fixture
def refusal(reading):
    """The message with which a file is refused, less the path that begins it."""

    def message(*arguments, **options):
        with pytest.raises(InputError) as caught:
            reading(*arguments, **options)
        return str(caught.value).split(": ", 1)[1]

    return message
