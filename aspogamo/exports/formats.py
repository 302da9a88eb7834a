"""The names of the exports. Imports nothing heavy, so that the command line can list them."""

from enum import StrEnum


class ExportFormat(StrEnum):
    EPTS = "epts"
    CDF = "cdf"
    MOT = "mot"
    STATSBOMB = "statsbomb"
    SOCCERNET = "soccernet"
    PARQUET = "parquet"
    SPORTSCODE = "sportscode"
    SPADL = "spadl"
    VIDEO = "video"
    CLIPS = "clips"
