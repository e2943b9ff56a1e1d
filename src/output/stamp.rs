//! What made a file, and whether it is still as it was written.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::scene::{Script, Sequence};

/// The name under which PNG and JSON files hold their stamp.
pub(super) const KEY: &str = "elements";
pub(super) const SOFTWARE: &str = concat!("elements ", env!("CARGO_PKG_VERSION"));

/// A file's checksum lies within so many bytes of its start.
const HEAD_BYTES: u64 = 1 << 16;
const BLANK_SEAL: &str = "xxh3:0000000000000000";
const SEAL_MARK: &[u8] = b"\"xxh3:";
const SEAL_DIGITS: usize = 16;

/// Says which scene, frame and version made a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// The scene file's name.
    pub scene: String,
    /// Counted from 1.
    pub frame: u32,
    /// How many the scene has.
    pub frames: u32,
    /// The rate at which they are to be shown.
    pub fps: f64,
    /// Of `elements`.
    pub version: String,
    /// Of all the values and files that the frame depends on.
    pub fingerprint: String,
    /// Of those that it shares with the other frames of its render. Version 0.1 wrote none.
    #[serde(default)]
    pub series: Option<String>,
    /// Whether the frame is a row of a table.
    #[serde(default)]
    pub is_row: bool,
}

/// For formats with no checksum of their own. It comes first, so that no user's text is taken for it.
#[derive(Serialize)]
struct Sealed<'a> {
    checksum: &'static str,
    #[serde(flatten)]
    stamp: &'a Stamp,
}

impl Stamp {
    /// Of a frame, counted from 1.
    pub fn new(script: &Script, frame: u32) -> Self {
        let fingerprint = script.fingerprint(frame);
        Self {
            scene: script.name(),
            frame,
            frames: script.first().frame_count(),
            fps: script.first().fps(),
            version: env!("CARGO_PKG_VERSION").into(),
            fingerprint: format!("{:016x}", fingerprint.frame),
            series: Some(format!("{:016x}", fingerprint.series)),
            is_row: script.first().sequence.as_ref().is_some_and(Sequence::is_table),
        }
    }

    /// Whether it is of the same frame as another. The scene's name and length do not count.
    pub(super) fn is_same_frame(&self, other: &Self) -> bool {
        (self.frame, &self.version, &self.fingerprint) == (other.frame, &other.version, &other.fingerprint)
    }

    /// Whether it is of the same render as another frame.
    pub fn is_same_series(&self, other: &Self) -> bool {
        let is_same_scene = match self.series {
            Some(_) => self.series == other.series,
            None => (&self.scene, self.frames, self.fps) == (&other.scene, other.frames, other.fps),
        };
        is_same_scene && self.version == other.version
    }

    /// Whether the file after this one, which is at `path`, is left from a longer sequence. The last row of a table
    /// is kept when rows are added, so there only the files' ages can tell.
    pub fn ends_before(&self, path: &Path, next: &Path) -> bool {
        let made = |path: &Path| path.metadata().and_then(|facts| facts.modified()).ok();
        self.frame == self.frames && (!self.is_row || made(next).is_some_and(|next| Some(next) < made(path)))
    }

    /// With room for the checksum that [`seal`] fills in.
    pub(super) fn unsealed(&self) -> serde_json::Value {
        serde_json::json!(Sealed { checksum: BLANK_SEAL, stamp: self })
    }
}

struct Checksum {
    place: u64,
    written: Vec<u8>,
    /// Of all bytes but its own.
    found: String,
}

fn checksum(mut file: &File) -> io::Result<Checksum> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(HEAD_BYTES).read_to_end(&mut bytes)?;
    let mark = bytes.windows(SEAL_MARK.len() + SEAL_DIGITS).position(|text| text.starts_with(SEAL_MARK));
    let place = mark.ok_or(io::ErrorKind::InvalidData)? + SEAL_MARK.len();
    let written = bytes.drain(place..place + SEAL_DIGITS).collect();
    let mut hasher = Xxh3::new();
    while !bytes.is_empty() {
        hasher.update(&bytes);
        bytes.clear();
        file.take(4 * HEAD_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(Checksum { place: place as u64, written, found: format!("{:016x}", hasher.digest()) })
}

/// Fills in the checksum of a file that is otherwise complete.
pub(super) fn seal(sink: &mut BufWriter<&File>) -> io::Result<()> {
    sink.flush()?;
    let checksum = checksum(sink.get_ref())?;
    sink.seek(SeekFrom::Start(checksum.place))?;
    sink.write_all(checksum.found.as_bytes())
}

pub(super) fn is_seal_whole(file: &File) -> bool {
    checksum(file).is_ok_and(|checksum| checksum.written == checksum.found.as_bytes())
}
