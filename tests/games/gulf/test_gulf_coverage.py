"""Every heading of Persian Gulf that states a rule, and every worked example, is cited by a case.

A case cites `Retreats`, or `Example Disruption`. Where a heading has several examples they are
numbered in the order printed: `Example Weather Effects 2`.
"""

import re
from collections import Counter
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "cases" / "gulf"
RULEBOOK = Path(__file__).parents[4] / "shared" / "rulebooks" / "persian-gulf.txt"

RULES = """
Sequence of Play; Initial Segment; Warsaw Pact Segment; NATO Segment; Final Segment
Zones of Control; Types of ZOCs; Limits of ZOCs
Stacking Points; Stacking Limits; Higher Unit Integrity; When Limits Apply
When Units Move; Movement Allowance; Mobility Classes; Movement Limitations; How Units Move
Effects of ZOCs (Movement); Special Movement; Pact Off-Map Transport Net
When Units May Attack; Restrictions on Combat; Declaring Attacks and Determining Odds
Combat Resolution; Combat Results; Disruption; Retreats; Advance after Combat
When Units May Regroup; How to Regroup; Regroup Limits
Isolation; Line of Communication; Friendly Source; Effects (Isolation); Locations
Basics; Maintenance; Crater Repair; Air Superiority Allocation; Missions; Sequencing; Air Combat
Air Defense Fire; Terrain Effects (Air); Loss Consolidation; Transfer; Special Air Units
Grounding Procedure; Grounding Effects
Determining Which Units Are Unsupplied; Emergency Supply Priorities; Out of Supply Effects
Air Transport and Airborne Assault; Air Transport; Airborne Assault; Air Transport Costs
Air Combat and Air Defense (Air Transport)
Naval Transport and Amphibious Assault; Naval Zones; Naval Transport; Amphibious Assault
Amphibious Assault Special Rules; Special Naval Rules
Weather Determination; Weather Effects; Severe Storms
Territorial Reservists; Partisans; Limited Military Abilities; Effects of Rivalry
Soviet Mountain Divisions; Revolutionary Guard Replacements; Die rolls
Neutrals; Neutral Nations; Invasion; Neutral Reaction; Iraq Neutral Reaction Chits
Oman Neutral Reaction Chits
Critical Losses; Counting Losses; Vulnerable Nations; Effects of Shaken Status
Effects of Demoralized Status; Conditions for Surrender; Effects of Surrender
Air Units (New); Ground Units (New)
Groups and Factions in Iran; Nations and Factions; Diplomacy Phase; Types of Game Turns
Pre-war Turns; War Turns; Timing of Reinforcements; NATO Ordering General Mobilization First
Diplomacy Game Options; Victory Points; Earning Victory Points
Areas of Operation; Restrictions on Operations
Conflict Level; Escalation and Restraint; Types of Nuclear Attacks; Strategic Nuclear Exchange
Limits on Use; Victory Point Adjustments
Chemical Warfare Ability; Chemical Warfare Combat Effects; The Marker; Procedure
Expanded Sequence of Play; Pact Segment; First Echelon Sub-Impulse; NATO First Impulse
"""

NO_RULE = {
    "They describe the game or its pieces": """
        Introduction; Game Components; Diplomacy Cards; Complexity; Game Clarifications
        Phasing Player; Scenarios and Victory Conditions
    """,
    "They only say where to put a marker": "Shaken; Demoralized",
    "They only introduce the headings that follow": """
        The Sequence of Play; Effects of ZOCs; Stacking; Movement; Ground Combat; Regrouping
        The Air War; Grounding; Supply; Weather; Special Rules; Rivalry; Surrender; New Units
        Pact Logistical Breakdown (Extended Game); The Diplomacy Game; Scenarios
        Theaters of Operation (Optional); Nuclear Warfare (Optional); Pact First Impulse
        Chemical Warfare Abilities (Optional); Tactical Advantage (Optional)
    """,
}

EXAMPLES = {
    "Higher Unit Integrity": 1,
    "How Units Move": 1,
    "Effects of ZOCs (Movement)": 1,
    "Pact Off-Map Transport Net": 1,
    "Declaring Attacks and Determining Odds": 3,
    "Disruption": 1,
    "Basics": 1,
    "Missions": 1,
    "Air Combat": 1,
    "Determining Which Units Are Unsupplied": 1,
    "Emergency Supply Priorities": 1,
    "Air Transport and Airborne Assault": 1,
    "Naval Transport": 1,
    "Special Naval Rules": 1,
    "Weather Effects": 2,
    "Effects of Rivalry": 1,
    "Ground Units (New)": 1,
    "Nations and Factions": 3,
    "Diplomacy Phase": 6,
    "Timing of Reinforcements": 2,
    "Earning Victory Points": 1,
    "Restrictions on Operations": 2,
    "Types of Nuclear Attacks": 1,
    "Limits on Use": 1,
    "Chemical Warfare Combat Effects": 2,
}


def listed(text):
    return {heading.strip() for heading in re.split(r"[;\n]", text)} - {""}


def cited():
    texts = (path.read_text(encoding="utf-8") for path in FOLDER.glob("*.case"))
    lines = (line for text in texts for line in re.findall(r"^case ([^:]+):", text, re.M))
    return {rule for line in lines for rule in line.split(", ")}


def test_every_rule_is_cited_by_a_case():
    assert sorted(listed(RULES) - cited()) == []


def test_every_example_is_cited_by_a_case():
    examples = {
        f"Example {heading} {n}" if count > 1 else f"Example {heading}"
        for heading, count in EXAMPLES.items()
        for n in range(1, count + 1)
    }
    assert sorted(examples - cited()) == []


@pytest.mark.skipif(not RULEBOOK.exists(), reason="the rulebook is not part of the product")
def test_the_lists_match_the_rulebook():
    text, headings, examples = RULEBOOK.read_text(encoding="utf-8"), [], Counter()
    for line in text[text.index("\nIntroduction\n") :].splitlines():
        if re.fullmatch(r"[A-Z].{0,59}[^.:]", line):
            headings.append(line.partition(",")[0])  # a case parts its rules with commas
        elif re.search(r"Example( \d)?:", line):
            examples[headings[-1]] += 1
    assert set(headings) == listed(RULES).union(*map(listed, NO_RULE.values()))
    assert examples == EXAMPLES
