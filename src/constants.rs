//! The numbers that the host shares with the shaders, from `shaders/base/constants.wesl`.

include!(concat!(env!("OUT_DIR"), "/constants.rs"));
