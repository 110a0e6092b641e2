// How far a corner can be moved out to round a silhouette, in radii of its piece.
const float kMostBulge = 0.08;

// In place of a bulge, which is from -0.98 to 1 of that, these mark a corner on a crease, and on a cut face.
const float kOnCrease = -1.0;
const float kOnCut = -126.0 / 127.0;
