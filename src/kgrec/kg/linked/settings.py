"""The `[rdf]` table of kgrec.toml."""

from pydantic import BaseModel, ConfigDict


class RdfSettings(BaseModel):
    """A term is an IRI, a prefixed name or, if only one term has it, a local name."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    item_class: str | None = None
    id_property: str | None = None
    """The property that holds an item's id."""
    interactions: tuple[str, ...] = ()
    """Properties from a user to an item, beyond the usual ones such as likes and bought."""
