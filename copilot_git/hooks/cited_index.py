"""Says quickly, without opening the store, whether any memory may cite what is being changed."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from posixpath import basename

from copilot_git.files import read_checked, write_checked
from copilot_git.hooks.place import Place
from copilot_git.store import places
from copilot_git.store.kinds import MEMORY
from copilot_git.store.sources import UNSETTLED, WorkTree, summary_of

# Change this name when what the file holds changes.
_FILE = "cited-index-2"
# A global memory is never stale.
SCOPES = (places.TEAM, places.PRIVATE)
# A larger change is looked at properly, rather than read into memory here.
_MOST_BYTES = 8 * 2**20


def may_be_cited(place: Place, earlier: Mapping[str, Sequence[str]]) -> bool:
    """`earlier` has each changed path, with the blobs that it had."""
    roots = (places.records_root(place.repository, scope) for scope in SCOPES)
    signatures = [WorkTree(root).signatures(MEMORY.path) for root in roots] if earlier else []
    if not any(signatures):
        return False
    stamp = " ".join(map(summary_of, signatures)).encode()
    data = read_checked(place.cache_folder / _FILE, stamp)
    if data is None:
        data = _made(place)
        if not any(UNSETTLED in each.values() for each in signatures):
            write_checked(place.cache_folder / _FILE, data, stamp)
    cited = json.loads(data)
    names, folders = set(cited["names"]), tuple(cited["folders"])
    return any(
        basename(path) in names or path.startswith(folders) or names.intersection(blobs)
        for path, blobs in earlier.items()
    ) or _held_cited_lines(place.repository.root, earlier, cited["endings"], cited["lines"])


def _made(place: Place) -> bytes:
    from copilot_git.memory.citations import citations, kin_of

    with place.open_store() as store:
        memories = (
            each for scope in SCOPES for each in store.in_scope(scope).records.select(MEMORY)
        )
        cited = [each for memory in memories for each in citations(memory)]
    followed = [each for each in cited if each.word]
    index = {
        # A file that has moved is known by its name or its content.
        "names": list({name for c in cited for name in (basename(c.path), c.blob) if name}),
        "folders": [f"{each.path}/" for each in cited if not each.blob],
        "endings": list({ending for each in followed for ending in kin_of(each.path)}),
        "lines": [each.lines_entry for each in followed],
    }
    return json.dumps(index).encode()


def _held_cited_lines(
    root: Path, earlier: Mapping[str, Sequence[str]], endings: list[str], entries: list[str]
) -> bool:
    """For lines that had moved out of the file which their memory names."""
    paths = [path for path, own in earlier.items() if own and path.endswith(tuple(endings))]
    if not paths:
        return False
    from copilot_git.git.changes import blob_sizes
    from copilot_git.git.run import read_objects
    from copilot_git.memory.code_text import entries_held

    # A file's size on disk is a good guess at its earlier one, and saves a git process.
    sizes = {path: (root / path).stat().st_size for path in paths if (root / path).is_file()}
    deleted = blob_sizes(
        root, [blob for path in paths if path not in sizes for blob in earlier[path]]
    )
    if sum((*sizes.values(), *deleted.values())) > _MOST_BYTES:
        return True
    blobs = [blob for path in paths for blob in earlier[path]]
    return any(entries_held(data or b"", entries) for data in read_objects(root, blobs))
