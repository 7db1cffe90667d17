PYTHON ?= python3
BIN := .venv/bin
SOAK := $(BIN)/pbm simulate --audit --scenario

.PHONY: play demo test test-slow lint benchmark strength balance pad-monkey fuzz soak soak-moscow soak-campaigns soak-red-star soak-ww3 soak-gulf

play: .venv/.plays
	@mkdir -p games
	@$(BIN)/pbm play games

demo: .venv/.plays
	$(BIN)/pbm demo

test: .venv/.tests
	$(BIN)/pytest --numprocesses auto --dist worksteal -m 'not slow'

# Whole simulated games, mail servers that are killed, and the like.
test-slow: .venv/.tests
	$(BIN)/pytest --numprocesses auto --dist worksteal -m slow

SEED ?= 1
LETTERS ?= 500

# Clicks out letters at random in Chromium, and has the referee judge each.
pad-monkey: .venv/.tests
	$(BIN)/python -m tools.pad_monkey --seed $(SEED) --letters $(LETTERS)

benchmark: .venv/.plays
	$(BIN)/pip install --quiet --editable '.[benchmarks]'
	$(BIN)/python -m benchmarks.speed

# The computer against a player who passes and the random one; and against itself.
strength balance: .venv/.plays
	$(BIN)/python -m benchmarks.$@

# Five minutes for each reader. What it finds is left in build/fuzz/READER/findings/.
fuzz: .venv/.plays
	$(BIN)/pip install --quiet --editable '.[fuzz]'
	for reader in letters messages pages charts maps archives; do \
		$(BIN)/python -m tools.fuzz $$reader build/fuzz/$$reader -max_total_time=300 || exit; \
	done
	! find build/fuzz/*/findings -type f | grep .

lint: .venv/.tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Too long for every run: whole games, each audited.
soak: soak-moscow soak-campaigns soak-red-star soak-ww3 soak-gulf

soak-red-star: .venv/.plays
	for file in scenarios/red-star/*.toml; do \
		scenario=red-star/$$(basename $$file .toml); \
		observers=$$(grep -q '^observation' $$file && echo --option observation); \
		$(SOAK) $$scenario --games 10 || exit; \
		$(SOAK) $$scenario --games 10 --seed 11 --option hidden --option nuclear $$observers || exit; \
	done

soak-moscow: .venv/.plays
	$(SOAK) moscow/korea --games 200
	$(SOAK) moscow/mideast --games 10
	$(SOAK) moscow/mideast --games 10 --seed 11 --option nuclear
	$(SOAK) moscow/china --games 10
	$(SOAK) moscow/china --games 10 --seed 11 --option nuclear --option additional-forces
	$(SOAK) moscow/nato --games 10
	$(SOAK) moscow/nato --games 10 --seed 11 --option nuclear --option reliability

soak-campaigns: .venv/.plays
	$(SOAK) moscow/campaign --games 3
	$(SOAK) moscow/campaign --seed 4 --option reliability --option revolt
	$(SOAK) moscow/campaign --seed 5 --option no-fog --option two-player --option nuclear
	$(SOAK) moscow/1998 --games 4
	$(SOAK) moscow/1998 --seed 5 --option no-fog --option two-player

soak-ww3: .venv/.plays
	$(SOAK) ww3/standard --games 5 --option china-joins
	$(SOAK) ww3/standard --games 5 --seed 6 --option china-rolls --option free-setup --option armageddon
	$(SOAK) ww3/limited --games 5
	$(SOAK) ww3/limited --games 5 --seed 6 --option armageddon --option mobile-defense
	$(SOAK) ww3/land --games 5
	$(SOAK) ww3/land --games 5 --seed 6 --option mobile-defense
	$(SOAK) ww3/naval --games 10
	$(SOAK) ww3/three-way --games 5
	$(SOAK) ww3/three-way --games 5 --seed 6 --option free-setup --option armageddon
	$(SOAK) ww3/1984 --games 5
	$(SOAK) ww3/1984 --games 5 --seed 6 --option free-setup --option mobile-defense

soak-gulf: .venv/.plays
	$(SOAK) gulf/gulf --games 5
	$(SOAK) gulf/gulf --games 3 --seed 6 --option uncertainty --option nuclear --option chemical
	$(SOAK) gulf/gulf --seed 9 --option random-cards --option advantage --option theaters
	$(SOAK) gulf/gulf --seed 10 --option extended --option nuclear
	$(SOAK) gulf/war --games 5
	$(SOAK) gulf/war --games 5 --seed 6 --option nuclear --option chemical --option advantage

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pbm needs Python 3.11 or newer; try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.plays: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q pbm
	touch $@

.venv/.tests: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q pbm
	touch $@ .venv/.plays
