"""The containers of an object, and the names of their images."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .._base.data import Json, dig

__all__ = ["containers", "images_of", "in_registry", "without_registry"]

# Istio's injector puts the proxy's image in the place of this.
_PLACEHOLDER = "auto"


def containers(obj: Json) -> Iterator[Json]:
    """The containers of a pod, or of the pod template of any kind."""
    for path in (("spec",), ("spec", "template", "spec"), ("spec", "jobTemplate", "spec", "template", "spec")):
        for key in ("initContainers", "containers"):
            if isinstance(listed := dig(obj, *path, key), list):
                yield from (item for item in listed if isinstance(dig(item, "image"), str))


def images_of(objects: Iterable[Json]) -> set[str]:
    return {container["image"] for obj in objects for container in containers(obj)} - {_PLACEHOLDER}


def without_registry(image: str) -> str:
    """The image's path within its registry, with the `library/` that Docker Hub implies."""
    first, slash, rest = image.partition("/")
    registry, path = (first, rest) if slash and ("." in first or ":" in first or first == "localhost") else ("", image)
    return f"library/{path}" if registry in ("", "docker.io") and "/" not in path else path


def in_registry(image: str, registry: str) -> str:
    prefix = registry.rstrip("/") + "/"
    return image if image == _PLACEHOLDER or image.startswith(prefix) else prefix + without_registry(image)
