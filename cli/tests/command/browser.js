// Works the replay's controls, and reports what the page then shows. It gives the frames itself, so no clock matters.
{
  let now = 0;
  const get = (id) => document.getElementById(id), text = (id) => get(id).textContent;
  const after = (act, frames = 1) => {
    act();
    for (let frame = 0; frame < frames; frame++) animate((now += 100));
    return text("clock").split(" ")[0];
  };
  const set = (id, value, kind = "change") => after(() => Object.assign(get(id), { value }).dispatchEvent(new Event(kind)));
  const link = (hash) => after(() => {
    history.replaceState(null, "", `#${hash}`);
    dispatchEvent(new Event("hashchange"));
  });
  const pixelsOf = (id) => {
    const { width, height } = get(id), copy = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
    copy.drawImage(get(id), 0, 0);
    return new Uint32Array(copy.getImageData(0, 0, width, height).data.buffer);
  };
  const count = (id, [red, green, blue]) => pixelsOf(id).filter((pixel) => pixel === 0xff000000 + (blue << 16) + (green << 8) + red).length;
  const centreOf = (id) => pixelsOf(id)[(get(id).height >> 1) * get(id).width + (get(id).width >> 1)];
  const everyMoment = (step, of) => Array.from({ length: Math.floor(END / step) }, (_, index) => carsAt(index * step)).flat().map(of);
  const pointer = (kind, pointerId, clientX) => get("map").dispatchEvent(new PointerEvent(kind, { pointerId, clientX, clientY: 200, bubbles: true }));
  const column = (number) => [...get("standings").rows].map((row) => row.cells[number].textContent);
  const result = () => (set("scrub", 1e6, "input"), { order: column(1), gaps: column(3), laps: column(2) });

  const checks = {
    controls() {
      const report = { title: text("title"), images: document.images.length, thinned: text("thinned") }, atStart = get("map").toDataURL();
      const space = () => get("debug").dispatchEvent(new KeyboardEvent("keydown", { key: " ", bubbles: true }));
      report.clocks = [after(() => {}), after(() => get("play").click(), 20), after(space, 20), set("scrub", 10, "input")];
      report.carsMove = get("map").toDataURL() !== atStart;
      const [road, fitted] = [pixelsOf("map").filter(Boolean).length, player.view.scale];
      const resize = (width) => after(() => {
        document.body.style.width = width;
        dispatchEvent(new Event("resize"));
      });
      resize("760px");
      report.refits = player.view.scale < 0.8 * fitted;
      resize("");
      after(() => get("zoom-out").click());
      report.zooms = pixelsOf("map").filter(Boolean).length < 0.6 * road && road > 1000;
      const scale = player.view.scale;
      for (const step of [["pointerdown", 1, 100], ["pointerdown", 2, 150], ["pointermove", 2, 200], ["pointerup", 1, 100], ["pointerup", 2, 200]]) pointer(...step);
      report.pinches = Math.abs(player.view.scale / scale - 2) < 0.01;

      const cell = get("standings").rows[2].cells[1];
      after(() => cell.click());
      report.followedIsCentred = text("detail").startsWith(`Car ${cell.textContent} · P3`) && (centreOf("map") & 255) === colourOf(Number(cell.textContent))[0];
      const plain = count("map", VELOCITY);
      after(() => get("debug").click());
      report.debugDraws = plain === 0 && count("map", VELOCITY) > 5 && !get("legend").hidden;
      report.reasons = [...new Set(everyMoment(0.5, (car) => explainCar(car).split(":")[0]))];
      report.link = [link("time=0:12&follow=nobody&debug=0"), get("debug").checked, text("link")];
      return { ...report, ...result() };
    },
    coaster() {
      const time = data.times.find((time) => carsAt(time)[0].road.up[2] < -0.9);
      link(`time=${time}&follow=leader&camera=orbit`);
      const report = { detail: text("detail"), hasWebGl: !get("views").disabled };
      if (report.hasWebGl) {
        const orbit = pixelsOf("view3d");
        set("camera", "chase");
        const [red, green, blue] = new Uint8Array(Uint32Array.of(pixelsOf("view3d").at(-get("view3d").width / 2)).buffer);
        report.roadIsBelow = Math.abs(red - green) < 10 && blue > green && blue < 120;
        report.camerasDiffer = pixelsOf("view3d").filter((pixel, at) => pixel !== orbit[at]).length > orbit.length / 4;
      }
      report.leastForward = Math.min(...everyMoment(0.3, (car) => dot(car.nose, car.road.forward)));
      return { ...report, mapIsShown: !get("map").hidden, view3dIsShown: !get("view3d").hidden };
    },
    field() {
      const box = get("strip").getBoundingClientRect(), sample = data.field.times.length - 1;
      const counted = Array.from({ length: STRETCHES }, (_, stretch) => crowdOf(sample, stretch).cars).reduce((sum, cars) => sum + cars);
      const time = after(() => get("strip").dispatchEvent(new MouseEvent("click", { clientX: box.left + 5, clientY: box.top + box.height / 2 })));
      return { counted, share: Number(time) / END, crowd: text("crowd"), ...result() };
    },
    gridlock() {
      link("time=1:00:00&follow=leader&debug");
      return { note: text("note"), detail: text("detail"), reasons: text("reasons"), ...result() };
    },
    log() {
      return { widest: everyMoment(0.7, (car) => Math.abs(car.v)).reduce((most, v) => Math.max(most, v)), points: carsAt(9.05).map((car) => [car.index, ...car.point]), ...result() };
    },
  };
  const report = JSON.stringify(checks[document.currentScript.dataset.check]());
  document.body.append(Object.assign(document.createElement("pre"), { id: "report", textContent: report }));
  window.dump?.(`<pre id="report">${report}</pre>\n`);
}
