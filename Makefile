ELEMENTS := cargo run --release --locked --quiet --
find-adapter = $(1) devices 2>/dev/null || { scripts/install software-adapter && $(1) devices; }
PYTHON_LINTERS := mypy==2.5.0 ruff==0.17.9

.PHONY: demo test test-library test-command test-slow test-farm golden gallery docs bench sweep lint adapter ffmpeg

demo: adapter
	$(ELEMENTS) render scenes/sunset.toml -o out/sunset.png

# The tests' build makes the command too, with other features of naga, so `adapter` would build much of it twice.
# Without the variable, Mesa prints an error for each look at a display that is not there.
test: ffmpeg
	cargo test --release --locked --no-run
	@$(call find-adapter,target/release/elements)
	NODEVICE_SELECT=1 $(MAKE) -j2 test-library test-command

# These two run side by side, as each leaves a core idle while its shaders compile. The second is the
# shorter, so it also takes those of the library's tests that share few shaders with the rest.
APART := any_scene render::tests tests::land tests::directing
test-library:
	cargo test --release --locked --lib -- $(addprefix --skip ,$(APART))

test-command:
	cargo test --release --locked --test suite
	cargo test --release --locked --lib -- $(APART)
	cargo test --release --locked --doc

test-slow: adapter ffmpeg
	NODEVICE_SELECT=1 cargo test --release --locked --lib --test suite -- --ignored

test-farm: adapter ffmpeg
	PATH="$(CURDIR)/target/release:$$PATH" farm/test

golden: adapter
	$(ELEMENTS) golden update scenes golden --size 256x144 --adapter cpu --report out/golden

gallery: adapter ffmpeg
	scripts/gallery

docs:
	$(ELEMENTS) schema --markdown > docs/keys.md

bench: adapter
	python3 benches/run.py $(BENCH)

sweep: adapter
	python3 benches/sweep.py $(SWEEP)

target/lint/bin/mypy:
	python3 -m venv target/lint
	target/lint/bin/pip install --quiet $(PYTHON_LINTERS)

lint: target/lint/bin/mypy
	target/lint/bin/ruff format --check benches
	target/lint/bin/ruff check benches
	target/lint/bin/mypy --config-file benches/pyproject.toml benches
	! grep -rnE '.{121}' shaders
	cargo fmt --check
	cargo clippy --release --locked --all-targets -- -D warnings

adapter:
	cargo build --release --locked
	@$(call find-adapter,$(ELEMENTS))

ffmpeg:
	@command -v ffmpeg >/dev/null || scripts/install ffmpeg
