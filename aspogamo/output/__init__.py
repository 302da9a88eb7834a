"""The files of a run: CSVs, exports, report and overlay video."""
