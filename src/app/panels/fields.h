#pragma once

#include <string>
#include <string_view>

#include "math/bivector.h"

// Fields for exact values: drag one, or click it and type. Each returns whether it has changed.

namespace choron::ui {

struct Field {
    double step;  ///< for each pixel of a drag, which moves in whole steps
    const char* format;
    bool waits = false;  ///< until it is let go, since each value would start slow work
};

bool number(const char* id, double& value, const Field& field);
bool number_row(const char* label, double& value, const Field& field, std::string_view explanation);

/// A row with a field for each axis, named like "Position x".
bool vector_row(const char* label, Vec4& vector, double step, std::string_view explanation);

/// Two rows with a field for each plane, named like "Turn XW". `unit` follows the number.
bool planes_row(const char* label, Bivector& values, double step, std::string_view unit,
                std::string_view explanation);

/// It changes when it is left.
bool text_field(const char* id, std::string& text);

}  // namespace choron::ui
