#pragma once

#include "scene/body_spec.h"
#include "scene/reading/table.h"

// The `shape` tables of round solids.

namespace choron {

ShapeSpec read_ball(const Table& table);
ShapeSpec read_hollow_ball(const Table& table);
ShapeSpec read_bowl(const Table& table);
ShapeSpec read_spherinder(const Table& table);
ShapeSpec read_cubinder(const Table& table);
ShapeSpec read_duocylinder(const Table& table);
ShapeSpec read_spheritorus(const Table& table);
ShapeSpec read_torisphere(const Table& table);
ShapeSpec read_tiger(const Table& table);
ShapeSpec read_noodle(const Table& table);
ShapeSpec read_implicit(const Table& table);

}  // namespace choron
