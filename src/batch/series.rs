//! Whether numbered PNG files are the frames of one render, and all of them. Their stamps can tell.

use rayon::prelude::*;

use crate::output::{FilePattern, Stamp};

/// Numbered files, with the stamps of those that have one.
pub struct Series<'a> {
    pngs: &'a FilePattern,
    numbers: &'a [u32],
    stamped: Vec<(u32, Stamp)>,
}

impl<'a> Series<'a> {
    /// `numbers` is not empty, and rises.
    pub fn read(pngs: &'a FilePattern, numbers: &'a [u32]) -> Self {
        let stamp = |&number: &u32| Some((number, Stamp::of_png(&pngs.path(number))?));
        let mut stamped: Vec<_> = numbers.par_iter().filter_map(stamp).collect();
        // Stills that were made one by one, and numbered, are meant to be joined.
        if stamped.iter().all(|(_, stamp)| stamp.frames == 1) {
            stamped.clear();
        }
        Self { pngs, numbers, stamped }
    }

    /// Whether any file says which sequence it is from.
    pub fn is_stamped(&self) -> bool {
        !self.stamped.is_empty()
    }

    /// The first two files that do not belong together, if there are any. All may have been numbered from elsewhere than 1.
    pub fn seam(&self) -> Option<String> {
        self.stamped.windows(2).find_map(|pair| {
            let [(number, stamp), (next_number, next)] = [&pair[0], &pair[1]];
            let [path, next_path] = [number, next_number].map(|&number| self.pngs.path(number));
            let is_end = stamp.ends_before(&path, &next_path);
            let (path, next_path) = (path.display(), next_path.display());
            if is_end {
                return Some(format!("the sequence ends with {path}, and {next_path} is left from a longer one"));
            }
            if !next.is_same_series(stamp) {
                let origin = |stamp: &Stamp| format!("{} frames of {:?}", stamp.frames, stamp.scene);
                return Some(format!(
                    "{path} and {next_path} are from different renders, or with different settings ({}, and {})",
                    origin(stamp),
                    origin(next)
                ));
            }
            (next.frame.checked_sub(stamp.frame) != Some(next_number - number))
                .then(|| format!("{path} holds frame {}, and {next_path} frame {}", stamp.frame, next.frame))
        })
    }

    /// What the files lack of their sequence, if anything.
    pub fn shortfall(&self) -> Option<String> {
        let (number, stamp) = self.stamped.last()?;
        let frame_of = |file: u32| i64::from(file) - i64::from(*number) + i64::from(stamp.frame);
        let (first, last) = (frame_of(self.numbers[0]), frame_of(self.numbers[self.numbers.len() - 1]));
        (first > 1 || self.numbers.len() < stamp.frames as usize).then(|| {
            format!("{:?} has {} frames, and only {first} to {last} are here", stamp.scene, stamp.frames)
        })
    }
}
