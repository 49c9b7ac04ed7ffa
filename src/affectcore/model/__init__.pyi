from .auditing import audit as audit
from .clusters import list_clusters as list_clusters
from .explaining import explain as explain
from .fitting import extend as extend
from .fitting import fit as fit
from .model import NormModel as NormModel
from .model import load_model as load_model
from .suggesting import suggest as suggest
