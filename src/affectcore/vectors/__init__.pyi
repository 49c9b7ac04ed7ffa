from .encoders import Encoder as Encoder
from .files import VectorFile as VectorFile
from .files import load_vectors as load_vectors
from .memory import Vectors as Vectors
from .source import Embedding as Embedding
from .source import VectorSource as VectorSource
from .specs import as_source as as_source
