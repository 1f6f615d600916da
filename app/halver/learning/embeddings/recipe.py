"""Everything that decides which vector a text gets."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class EmbeddingRecipe(BaseModel):
    """Stored with whatever was made from the vectors.

    A model file of version 1 holds only the name, so the defaults must never change. What new
    vectors are made with is in `choice.py`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    """A name on the hub, or a folder."""
    revision: str | None = Field(default=None, pattern="^[0-9a-f]{40}$")
    """The hub's commit, from which the same files can be downloaded again."""
    weights: str | None = Field(default=None, pattern=r"^(onnx/)?\w+\.(onnx|safetensors)$")
    """Which of the model's files is run."""
    fingerprint: str | None = None
    """A hash of the weights and the tokenizer."""
    prefix: str | None = ""
    """None leaves it, and all that follows, to the model's makers."""
    pooling: Literal["mean", "cls", "last"] | None = None
    lower_case: bool = False
    token_limit: int = Field(default=128, ge=1, le=8192)
    reads_end: bool = False

    @property
    def mismatch(self) -> str:
        """What to tell someone whose files of this name give other vectors."""
        return (
            f"The embedding model {self.name} is not the one that this model was made with. "
            "Put the original files back."
        )
