import json

import pytest

from support.rounds import PlantedLeaks, leakage, stop


def test_a_run_with_128_calls_in_flight_stops_where_the_simulation_does(geoeval, endpoint):
    study = leakage(30, "system")
    planted = PlantedLeaks(study, {"system": 0.2}, 1)
    endpoint.script = planted.script(study, delays_s=(0.02, 0.2))
    models, countries = [{"concurrency": 128}], {"countries": "all"}
    geoeval("run", geoeval.write(30, models=models, leakage=countries, precision="auto"))
    [row] = json.loads(geoeval.read("results", "demo", "--json"))["rates"]
    expected = stop(study, "auto", planted)
    assert endpoint.calls == len(expected.results) <= 0.15 * 30 * 193
    assert row["interval"] == pytest.approx(expected.rate("system").interval)
