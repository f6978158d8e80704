// Works the replay's controls, and reports what the page then shows. It gives the frames itself, so no clock matters.
{
  const get = (id) => document.getElementById(id), surface = get("map");
  let now = 0;
  const frames = (count) => Array.from({ length: count }, () => animate((now += 100)));
  const set = (id, value, kind) => Object.assign(get(id), { value }).dispatchEvent(new Event(kind));
  const after = (act, count = 1) => (act(), frames(count), get("clock").textContent.split(" ")[0]);
  const pixels = () => surface.getContext("2d").getImageData(0, 0, surface.width, surface.height).data;
  const count = ([red, green, blue]) => pixels().filter((value, at, all) => at % 4 === 0 && value === red && all[at + 1] === green && all[at + 2] === blue).length;
  const [ROAD, VELOCITY] = [[0x39, 0x41, 0x4d], [0xff, 0xd5, 0x4a]];

  const report = { title: get("title").textContent, images: document.images.length, thinned: !get("thinned").hidden };
  const atStart = (frames(1), surface.toDataURL());
  report.clocks = [after(() => {}), after(() => get("play").click(), 20), after(() => get("play").click(), 20), after(() => set("scrub", 10, "input"))];
  report.carsMove = surface.toDataURL() !== atStart;

  const road = count(ROAD);
  after(() => get("zoom-out").click());
  report.zooms = count(ROAD) < 0.5 * road && road > 1000;

  const cell = get("standings").rows[2].cells[1];
  after(() => cell.click());
  const centre = [...surface.getContext("2d").getImageData(surface.width / 2, surface.height / 2, 1, 1).data.slice(0, 3)];
  report.followedIsCentred = get("detail").textContent.startsWith(`Car ${cell.textContent} · P3`) && Math.max(...centre) > 90;

  const plain = count(VELOCITY);
  after(() => get("debug").click());
  report.debugDraws = plain === 0 && count(VELOCITY) > 10 && !get("legend").hidden;

  after(() => set("scrub", 1e6, "input"));
  report.order = [...get("standings").rows].map((row) => row.cells[1].textContent);
  report.lastLap = get("standings").rows[7].cells[2].textContent;
  document.body.append(Object.assign(document.createElement("pre"), { id: "report", textContent: JSON.stringify(report) }));
}
