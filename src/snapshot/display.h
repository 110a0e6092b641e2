#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace choron {

/// A way to show four dimensions in three.
enum class ViewMode : std::uint8_t {
    kSlice,
    kGhosts,      ///< the slice, and faintly what lies on either side of it
    kProjection,  ///< the edges of everything, round the slice
    kStrip,       ///< parallel slices side by side
    kCutaway,     ///< the slice of each element
};

inline constexpr std::array<std::string_view, 5> kViewModeNames{"slice", "ghosts", "projection",
                                                                "strip", "cutaway"};

enum class Projection : std::uint8_t { kPerspective, kOrthographic };

inline constexpr std::array<std::string_view, 2> kProjectionNames{"perspective", "orthographic"};

/// What a cutaway's colours stand for.
enum class Quantity : std::uint8_t { kStrain, kSpeed, kPiece, kW };

inline constexpr std::array<std::string_view, 4> kQuantityNames{"strain", "speed", "piece", "w"};

enum class Stereo : std::uint8_t { kOff, kSideBySide, kAnaglyph };

inline constexpr std::array<std::string_view, 3> kStereoNames{"off", "side-by-side", "anaglyph"};

/// What can be drawn over any view. Files store these numbers, so new ones go last.
enum class Overlay : std::uint8_t {
    kTrails,
    kVelocities,
    kForces,
    kRuler,
    kCompass,
    kReadout,
    kLabels
};
inline constexpr std::array<std::string_view, 7> kOverlayNames{
    "trails", "velocities", "forces", "ruler", "compass", "readout", "labels"};

struct Overlays {
    bool has(Overlay overlay) const { return (bits & bit(overlay)) != 0; }
    void set(Overlay overlay, bool is_on) {
        bits = is_on ? bits | bit(overlay) : bits & ~bit(overlay);
    }
    static std::uint32_t bit(Overlay overlay) { return 1U << static_cast<unsigned>(overlay); }

    bool operator==(const Overlays&) const = default;

    std::uint32_t bits = 0;
};

/// What is behind the bodies. All but the studio show only the floor's shadows.
enum class Backdrop : std::uint8_t { kStudio, kWhite, kDark, kTransparent };
inline constexpr std::array<std::string_view, 4> kBackdropNames{"studio", "white", "dark",
                                                                "transparent"};

/// How a view is drawn.
struct Display {
    static constexpr int kMostSlices = 15;

    ViewMode mode = ViewMode::kSlice;
    Projection projection = Projection::kPerspective;
    int slices = 5;                 ///< in a strip
    std::optional<double> spacing;  ///< between them; if absent, it suits the bodies
    Quantity colour_by = Quantity::kStrain;
    double opening = 0.5;  ///< how much of each piece a cutaway takes off, from the eye's side
    Stereo stereo = Stereo::kOff;
    bool contacts = false;  ///< marks contact points and their normals, and greys what sleeps
    Overlays overlays;
    Backdrop backdrop = Backdrop::kStudio;

    /// What a snapshot must know of the bodies' insides.
    std::optional<Quantity> inner_quantity() const {
        return mode == ViewMode::kCutaway ? std::optional(colour_by) : std::nullopt;
    }

    bool operator==(const Display&) const = default;
};

}  // namespace choron
