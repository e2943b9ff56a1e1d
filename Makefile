ELEMENTS := cargo run --release --locked --quiet --

.PHONY: demo test test-farm golden lint adapter ffmpeg

demo: adapter
	$(ELEMENTS) render scenes/sunset.toml -o out/sunset.png

# Without the variable, Mesa prints an error for each look at a display that is not there.
test: adapter ffmpeg
	NODEVICE_SELECT=1 cargo test --release --locked

test-farm: adapter ffmpeg
	PATH="$(CURDIR)/target/release:$$PATH" farm/test

golden: adapter
	$(ELEMENTS) golden update scenes golden --size 256x144 --adapter cpu --report out/golden

lint:
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings

adapter:
	cargo build --release --locked
	@$(ELEMENTS) devices 2>/dev/null || { scripts/install software-adapter && $(ELEMENTS) devices; }

ffmpeg:
	@command -v ffmpeg >/dev/null || scripts/install ffmpeg
