uniform bool is_anaglyph;

// The eye behind the red glass is given the lightness, or it would see no blue or green body.
vec3 for_glasses(vec3 colour) {
    return is_anaglyph ? vec3(dot(colour, vec3(0.30, 0.59, 0.11)), colour.gb) : colour;
}
