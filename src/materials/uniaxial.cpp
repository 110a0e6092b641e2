#include "materials/uniaxial.h"

#include <cmath>

namespace choron {

// Some models have several widths with no stress across. The bar takes the first that it comes to,
// going downhill from its width at rest, and then that is narrowed down by halving.
Uniaxial pull(const Energy& energy, double stretch) {
    const auto stresses = [&](double w) { return energy.at({stretch, w, w, w}).stresses; };
    const bool narrows = stresses(1.0)[1] > 0.0;
    const auto is_past = [&](double w) { return (stresses(w)[1] > 0.0) != narrows; };
    double step = narrows ? -0.05 : 0.05;
    double width = 1.0;
    while (width + step > 0.0 && width < 4.0 && !is_past(width + step)) width += step;
    while (std::abs(step) > 1e-9) {
        step /= 2.0;
        if (!is_past(width + step)) width += step;
    }
    return {stresses(width)[0], width};
}

}  // namespace choron
