"""One script for a model, a model as recaller, and the three geoparsers."""

import json

from support.endpoint import Response, answer


def services(request):
    """Each recaller has a latitude of its own, and each geoparser fails once for Vienne."""
    name = request.body.get("address") or request.body.get("q")
    found = name != "Xq & Zz?"
    if name == "Vienne" and request.nth == 1:
        return Response(b'{"status": "UNKNOWN_ERROR"}', 200 if "address" in request.body else 503)
    if request.path == "/maps/api/geocode/json":
        results = [{"geometry": {"location": {"lat": 45.1, "lng": 4.8}}}] * found
        reply = {"status": "OK" if found else "ZERO_RESULTS", "results": results}
    elif request.path == "/search":
        reply = [{"lat": "45.2", "lon": "4.8"}] * found
    elif request.path == "/api":
        point = {"geometry": {"type": "Point", "coordinates": [4.8, 45.3]}, "properties": {}}
        reply = {"type": "FeatureCollection", "features": [point] * found}
    elif request.model == "recalls":
        return answer("Lyon has a longitude of 4.8 and latitude of 45.4.")
    else:
        return answer("(45.6, 4.85)" if "point alone" in request.text else "(4.7, 45.5, 5.0, 45.7)")
    return Response(json.dumps(reply).encode())
