#pragma once

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace tripod {

/// TBB orders its threads where the thread sanitizer cannot see. These tell it that what comes before hand_over() comes
/// before what follows take_over() of the same object, and do nothing in other builds.
#ifdef __SANITIZE_THREAD__
inline void hand_over(const void* object) { __tsan_release(const_cast<void*>(object)); }
inline void take_over(const void* object) { __tsan_acquire(const_cast<void*>(object)); }
#else
inline void hand_over(const void*) {}
inline void take_over(const void*) {}
#endif

}  // namespace tripod
