#pragma once

namespace choron {

/// The most that this process could have: the machine's memory with its swap, or less if its
/// control group or `ulimit` says so.
double memory_limit_in_bytes();

}  // namespace choron
