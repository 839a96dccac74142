// Arranges TensorBoard's tabs for a photograph, and tells when they have finished drawing.
// It does only what a person could do by clicking, dragging and zooming.
window.pose = (() => {
  const PATIENCE_MS = 45000;
  const PAGE_SIZE = 12; // cards that TensorBoard shows at once

  // querySelectorAll, through shadow roots and frames.
  function all(selector, root = document) {
    const found = [...root.querySelectorAll(selector)];
    for (const element of [root, ...root.querySelectorAll("*")]) {
      const inside = element.shadowRoot ?? element.contentDocument;
      if (inside) found.push(...all(selector, inside));
    }
    return found;
  }
  const one = (selector, root) => all(selector, root)[0];
  const frame = () => new Promise(requestAnimationFrame);

  async function until(what, condition) {
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await frame()) {
      const value = condition();
      if (value) return value;
    }
    throw new Error(`${what} never appeared`);
  }

  // Resolves when the drawings under `root` have stopped changing.
  async function stillness(root) {
    let last, since;
    await until("a still picture", () => {
      const moving = all("svg, svg *", root).some((element) => element.__transition);
      const now = all("svg", root).map((svg) => svg.outerHTML + svg.clientWidth).join();
      if (moving || now !== last) [last, since] = [now, performance.now()];
      return performance.now() - since > 120; // TensorBoard batches redraws for 100 ms
    });
  }

  function box(element) {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const outer = element.ownerDocument.defaultView.frameElement;
    const [x, y] = outer ? box(outer) : [0, 0];
    return [left + x, top + y, right + x, bottom + y];
  }

  async function open(tab, dashboard) {
    (await until(`the ${tab} tab`, () => one(`.plugin-name[data-plugin-id=${tab}]`))).click();
    return until(`the ${tab} dashboard`, () => one(dashboard));
  }

  // For each tab made of cards: the stem of its elements' names, and a card's finished picture.
  const drawn = (card, marks) => one(marks, card)?.closest("svg");
  const CARDS = {
    scalars: ["scalar", (card) =>
      !one("tf-line-chart-data-loader", card)?.dataLoading && drawn(card, ".line-plot .content path")],
    distributions: ["distribution", (card) => drawn(card, ".area-plot .content path")],
    histograms: ["histogram", (card) => drawn(card, "g.histogram path.outline")],
    images: ["image", (card) => all("img", card).find((image) => image.naturalWidth)],
    audio: ["audio", (card) => all("audio", card).find((audio) => audio.readyState)],
    text: ["text", (card) => all(".text tf-markdown-view", card).find((text) => text.html)?.parentElement],
  };

  function searchResults(tab) {
    const dashboard = one(`tf-${CARDS[tab][0]}-dashboard`);
    return all("tf-category-paginated-view", dashboard).find((view) => view.category.name === ".");
  }
  const cardsIn = (view) => [...view.children].filter((child) => /-(card|loader)$/.test(child.localName));

  // Shows all of a tab's cards in one grid, and returns how many there are.
  async function openCards(tab) {
    const dashboard = await open(tab, `tf-${CARDS[tab][0]}-dashboard`);
    dashboard._ignoreYOutliers = false;
    await until(`the tags of ${tab}`, () => one("tf-category-paginated-view", dashboard));
    // Cleared first, since the audio tab misses a filter that was set before it opened.
    const search = one("tf-tag-filterer", dashboard);
    if (!searchResults(tab)) for (const filter of ["", "."]) search._tagFilter = filter;
    const grid = await until(`a card of ${tab}`, () => {
      const view = searchResults(tab);
      return view && cardsIn(view).length && view;
    });
    for (const view of all("tf-category-paginated-view", dashboard)) view.opened = view === grid;
    return grid.category.items.length;
  }

  // Waits for every card, and returns the boxes of the cards and of the pictures in them.
  async function finishCards(tab) {
    const grid = searchResults(tab);
    const picture = CARDS[tab][1];
    const count = Math.min(grid.category.items.length, PAGE_SIZE);
    await until(`the data of ${tab}`, () => cardsIn(grid).filter(picture).length >= count);
    // One or two charts get the whole width.
    if (count <= 2) for (const card of cardsIn(grid)) if (!card._expanded) card._toggleExpanded?.();
    await stillness(grid);
    return { cards: cardsIn(grid).map(box), pictures: cardsIn(grid).map(picture).map(box) };
  }

  async function graphText(run) {
    return (await fetch(`data/plugin/graphs/graph?${new URLSearchParams({ run })}`)).text();
  }

  // Draws a run's graph, coloured by compute time if `trace` names a step. Returns its size.
  async function openGraph(run, trace) {
    const dashboard = await open("graphs", "tf-graph-dashboard");
    const controls = await until("a graph", () =>
      all("tf-graph-controls", dashboard).find((element) => element.datasets?.length));
    const board = one("tf-graph-board", dashboard);
    const loaded = (before) => until("the graph", () =>
      board.progress !== before && (board.progress?.error || board.progress?.value === 100));
    async function select(property, index) {
      if (controls[property] === index) return;
      const before = board.progress;
      controls[property] = index;
      await loaded(before);
    }
    await loaded();
    const index = controls.datasets.findIndex((dataset) => dataset.name === run);
    await select("_selectedRunIndex", index);
    if (board.progress.error) throw new Error(board.progress.msg.replace(/\s+/g, " "));
    if (trace) {
      await select("_selectedTagIndex", controls.datasets[index].tags.findIndex(({ tag }) => tag === trace));
      await until("the trace", () => controls.stats);
      controls.colorBy = "compute_time";
    }
    const scene = await until("the drawing", () =>
      all("tf-graph-scene", board).find((s) => s.renderHierarchy?.hierarchy === board.graphHierarchy));
    await stillness(scene);
    const { width, height } = scene.$.root.getBBox();
    if (!width || !height) throw new Error("TensorBoard draws nothing for a graph of constants alone");
    return [width, height];
  }

  // Zooms in on the graph, further than "Fit to screen" would. Returns its box.
  async function fillWithGraph(largestZoom) {
    const scene = one("tf-graph-scene");
    const { svg, root } = scene.$;
    await stillness(scene);
    const [margin, heading] = [24, 64];
    const [width, height] = [svg.clientWidth - 2 * margin, svg.clientHeight - heading - margin];
    const graph = root.getBBox();
    const zoom = Math.min(width / graph.width, height / graph.height, largestZoom);
    svg.__zoom = new svg.__zoom.constructor(
      zoom,
      margin + (width - graph.width * zoom) / 2 - graph.x * zoom,
      heading + (height - graph.height * zoom) / 2 - graph.y * zoom,
    );
    root.setAttribute("transform", svg.__zoom);
    scene._updateLabels(true);
    const title = one(".title", scene);
    title.style.left = `${Math.max(margin, parseFloat(title.style.left))}px`;
    one("tf-graph-minimap", scene).style.visibility = "hidden";
    await frame();
    return box(root);
  }

  // Draws the embedding, coloured by its first column of labels. Returns the plot's box.
  async function openProjector() {
    const projector = await open("projector", "vz-projector");
    const idle = () => !one("#notification-dialog", projector)?.opened && !all("iron-overlay-backdrop").length;
    await until("the embedding", () => projector.projection?.dataSet.points.length && idle());
    const panel = one("vz-projector-data-panel", projector);
    const labels = panel.colorOptions?.find((option) => option.map && !option.tooManyUniqueValues);
    if (labels) panel.selectedColorOptionName = labels.name;
    projector.projectorScatterPlotAdapter.scatterPlot.stopOrbitAnimation();
    await frame();
    await frame();
    return box(one("#scatter", projector));
  }

  // The underline of the chosen tab would be caught sliding.
  document.head.insertAdjacentHTML("beforeend", "<style>* { transition: none !important }</style>");
  return { all, openCards, finishCards, graphText, openGraph, fillWithGraph, openProjector };
})();
