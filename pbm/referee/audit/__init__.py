"""Audits a game: its chain, its dice and its rules, each judged apart, and what they leave open."""

from pbm.referee.audit.auditor import audit
from pbm.referee.audit.findings import Audit, Evidence, Problem

__all__ = ["Audit", "Evidence", "Problem", "audit"]
