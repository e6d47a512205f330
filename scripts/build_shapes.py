"""Build the report's two maps from Natural Earth, which is in the public domain.

    micromamba create -p ./maps -c conda-forge --no-deps cartopy_offlinedata=0.25.0
    python scripts/build_shapes.py maps

A folder of shapefiles from naturalearthdata.com does as well. They are read with geopandas, of the
`dev` extra. A line is stored as whole hundredths of a degree, x and y in turn: its first point, and
then the steps from each point to the next.
"""

import argparse
import gzip
import json
from collections import defaultdict
from pathlib import Path

import geopandas
import numpy as np
import shapely
from shapely.affinity import translate

from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.report.world import CENTRAL_LON

STUDIES = Path(__file__).parent.parent / "src/geoeval/studies"
CREDIT = "Made with Natural Earth (naturalearthdata.com), which is in the public domain."
PART_OF = {"SOL": "SOM", "CYN": "CYP", "CNM": "CYP"}
"""Natural Earth draws who holds a place. The study is of UN members, so these follow the UN."""
CRIMEA = shapely.Point(34.1, 45.0)
SMALL_KM2 = 18_000
"""A member whose largest part is smaller gets a marker."""
MARKER_AT = {"KIR": (173.0, 1.4)}
"""Tarawa. Kiribati's largest island is 3,000 km from most of its people."""


def read(folder, name):
    return geopandas.read_file(next(folder.rglob(f"ne_{name}.shp")))


def km2(polygon):
    return polygon.area * 111.2**2 * np.cos(np.radians(polygon.centroid.y))


def by_country(table):
    parts = defaultdict(list)
    for row in table.itertuples():
        code = row.ISO_A3 if row.ISO_A3 in countries() else PART_OF.get(row.ADM0_A3, row.ADM0_A3)
        for part in shapely.get_parts(row.geometry):
            parts["UKR" if part.contains(CRIMEA) else code].append(shapely.make_valid(part))
    return {code: shapely.union_all(own) for code, own in sorted(parts.items())}


def steps(line):
    points = np.round(shapely.get_coordinates(line) * 100).astype(int)
    moves = np.diff(points, axis=0)
    return [*points[0].tolist(), *moves[moves.any(axis=1)].ravel().tolist()]


def rings(shape, least_km2):
    """Outer rings run anticlockwise and holes clockwise, so either fill rule draws them."""
    parts = [p for p in shapely.get_parts(shape) if p.area and km2(p) >= least_km2]
    found = map(steps, shapely.get_rings(shapely.orient_polygons(parts)) if parts else ())
    return [ring for ring in found if len(ring) >= 8]


def recentred(shape):
    """What lies west of the map's seam moves to its east, so Samoa stays beside Fiji."""
    seam = CENTRAL_LON - 180
    moved = shape & shapely.box(-181, -90, seam, 90)
    if moved.is_empty:
        return shape
    return shapely.union_all([shape - moved, translate(moved, 360)], grid_size=1e-4)


def world(folder):
    shapes = by_country(read(folder, "50m_admin_0_countries"))
    del shapes["ATA"]
    if missing := countries().keys() - shapes.keys():
        raise SystemExit(f"Natural Earth has no shape for {', '.join(sorted(missing))}.")
    simple = shapely.coverage_simplify(list(shapes.values()), 0.3)
    members, others, markers = {}, [], {}
    for (code, shape), outline in zip(shapes.items(), simple, strict=True):
        drawn = rings(recentred(shapely.make_valid(outline)), 500)
        if code not in countries():
            others += drawn
            continue
        members[code] = drawn
        largest = max(shapely.get_parts(recentred(shape)), key=km2)
        if km2(largest) < SMALL_KM2:
            point = largest.point_on_surface()
            markers[code] = MARKER_AT.get(code, (round(point.x, 2), round(point.y, 2)))
    return {"credit": CREDIT, "members": members, "others": others, "markers": markers}


def basemap(folder):
    land = list(by_country(read(folder, "10m_admin_0_countries")).values())
    states = read(folder, "50m_admin_1_states_provinces_lakes")
    inner = [
        shapely.line_merge(shapely.union_all(own.boundary) - shapely.union_all(own).boundary)
        for _, own in states.geometry.make_valid().groupby(states["adm0_a3"])
    ]
    lakes = read(folder, "10m_lakes").geometry.make_valid().simplify(0.02)
    return {
        "credit": CREDIT,
        "land": [ring for s in shapely.coverage_simplify(land, 0.04) for ring in rings(s, 3)],
        "lakes": [ring for lake in lakes for ring in rings(lake, 300)],
        "states": [steps(line) for line in shapely.get_parts(shapely.simplify(inner, 0.02))],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("maps", type=Path, help="a folder that holds Natural Earth's shapefiles")
    folder = parser.parse_args().maps
    targets = {
        "leakage/report/assets/world.bin": world,
        "geocoding/report/assets/basemap.bin": basemap,
    }
    for name, build in targets.items():
        text = json.dumps(build(folder), separators=(",", ":"))
        size = (STUDIES / name).write_bytes(gzip.compress(text.encode(), mtime=0))
        print(f"{name}: {size:,} bytes")


if __name__ == "__main__":
    main()
