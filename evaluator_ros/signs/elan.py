"""ELAN's .eaf files, through pympi."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pympi import Eaf

from evaluator_ros.errors import InputError
from evaluator_ros.files.output import atomic_output
from evaluator_ros.files.table import parse_number
from evaluator_ros.signs.annotations import Annotation, share_time

Spans = dict[str, Annotation]  # by annotation id
SEAL = "evaluator.sha256"


def read_elan(path: Path) -> dict[str, list[Annotation]]:
    """Every tier's annotations. Those without times of their own share their parent's, as ELAN shows them.

    Times are on the sound's clock, where the file says that its own starts later.
    """
    try:
        eaf = Eaf(str(path.absolute()), suppress_version_warning=True)
    except OSError:
        raise
    except Exception as error:  # pympi raises nothing more exact
        raise InputError(f"{path} is not an ELAN file, or is damaged ({error}).") from error

    # pympi's own look-up fails on tiers that subdivide another, so we resolve the references.
    spans: Spans = {}
    waiting = dict(eaf.tiers)
    try:
        while waiting:
            name = next(name for name, tier in waiting.items() if tier[2].get("PARENT_REF") not in waiting)
            aligned, referring, *_ = waiting.pop(name)
            spans |= _aligned_spans(aligned, eaf.timeslots) | _referring_spans(referring, spans)
    except (KeyError, StopIteration) as error:
        raise InputError(f"{path}: some annotations have no time, and no parent to take one from.") from error
    media = sorted(eaf.media_descriptors, key=lambda medium: not medium.get("MIME_TYPE", "").startswith("audio"))
    origin = parse_number(media[0].get("TIME_ORIGIN") or "0", f"{path}, TIME_ORIGIN") / 1000 if media else 0.0
    timed = {key: Annotation(origin + start, origin + end, text) for key, (start, end, text) in spans.items()}
    return {name: sorted(timed[key] for key in (*tier[0], *tier[1])) for name, tier in eaf.tiers.items()}


def write_elan(path: Path, tiers: Mapping[str, Iterable[Annotation]], audio: Path | None = None) -> None:
    eaf = Eaf(author="")
    eaf.remove_tier("default")
    if audio:
        eaf.add_linked_file(audio.absolute().as_uri(), mimetype="audio/x-wav" if audio.suffix == ".wav" else "audio/*")
    for name, annotations in tiers.items():
        eaf.add_tier(name)
        free_from = 0
        for start, end, text in annotations:
            # On one tier, ELAN allows neither overlaps nor annotations of no length.
            start_ms = max(round(start * 1000), free_from)
            free_from = max(round(end * 1000), start_ms + 1)
            eaf.add_annotation(name, start_ms, free_from, "".join(filter(str.isprintable, text)))
    eaf.add_property(SEAL, _digest(eaf))
    with atomic_output(path) as partial:
        eaf.to_file(str(partial))


def is_as_written(path: Path) -> bool:
    """Whether `write_elan` made this file, and nobody has changed its annotations since."""
    with suppress(Exception):  # pympi raises nothing more exact
        eaf = Eaf(str(path.absolute()), suppress_version_warning=True)
        return (SEAL, _digest(eaf)) in eaf.properties
    return False


def _digest(eaf: Eaf) -> str:
    tiers = sorted((name, sorted(eaf.get_annotation_data_for_tier(name))) for name in eaf.tiers)
    return hashlib.sha256(repr(tiers).encode()).hexdigest()


def _aligned_spans(annotations: dict[str, Any], slots: dict[str, int | None]) -> Spans:
    """Also gives a time to each empty slot, evenly between the timed slots on either side."""
    following = {start: end for start, end, *_ in annotations.values()}
    for start in following:
        if (first := slots[start]) is not None:
            run = [following[start]]
            while (last := slots[run[-1]]) is None:
                run.append(following[run[-1]])
                if len(run) > len(following):
                    raise KeyError(start)
            slots.update({slot: first + (last - first) * place // len(run) for place, slot in enumerate(run, 1)})
    times = {slot: time / 1000 for pair in following.items() for slot in pair if (time := slots[slot]) is not None}
    return {key: Annotation(times[start], times[end], text) for key, (start, end, text, _) in annotations.items()}


def _referring_spans(annotations: dict[str, Any], parents: Spans) -> Spans:
    children = defaultdict(list)
    following = {previous: key for key, (_, _, previous, *_) in annotations.items() if previous in annotations}
    for key, (parent, _, previous, *_) in annotations.items():
        if previous not in annotations:  # each child names the one before it, whatever their order in the file
            children[parent].append(key)
            while children[parent][-1] in following:
                children[parent].append(following[children[parent][-1]])
    if lost := annotations.keys() - {key for keys in children.values() for key in keys}:
        raise KeyError(lost)
    spans: Spans = {}
    for parent, keys in children.items():
        texts = [annotations[key][1] for key in keys]
        spans.update(zip(keys, share_time(parents[parent].start, parents[parent].end, texts), strict=True))
    return spans
