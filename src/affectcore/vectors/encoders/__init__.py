"""Sentence encoders as word vectors."""

from affectcore.vectors.encoders.encoder import Encoder
from affectcore.vectors.encoders.models import FolderModel, HubModel

__all__ = ["Encoder", "FolderModel", "HubModel"]
