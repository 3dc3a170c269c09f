import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Component, Site } from "../api/types";
import { Canvas } from "../graph/canvas";
import type { Drawing, Point } from "../graph/drawing";
import { laidOut } from "../graph/layout";
import { sceneOf } from "../graph/scene";
import type { Surface } from "../graph/surface";
import { ErrorNotice } from "../ui/status";
import { addEdge, edgeBetween, refusalOf } from "./connections";
import { EditingContext } from "./editing";
import { addNode, moveNode, remove, taskIds } from "./edits";
import { Panel } from "./forms/panel";
import { editorLooks } from "./looks";
import { MistakeList } from "./mistake-list";
import { Palette } from "./palette";
import { type Piece, freePlace, nodeFor, withEndBelow } from "./pieces";
import { type Opened, drawIn } from "./source";
import { Toolbar } from "./toolbar";
import { useDraft } from "./use-draft";
import { useMistakes } from "./use-mistakes";
import { useSaving } from "./use-saving";
import { useShortcuts } from "./use-shortcuts";

interface Props {
  opened: Opened;
  components: readonly Component[];
  sites: readonly Site[];
}

export function Editor({ opened, components, sites }: Props) {
  const draft = useDraft(opened.drawing);
  const { drawing, edit } = draft;
  const saving = useSaving(opened, draft);
  const checked = useMistakes(drawing, components);
  const { mistakes } = checked;
  const scene = useMemo(
    () => sceneOf(drawing, editorLooks(drawing, mistakes)),
    [drawing, mistakes],
  );
  const [selected, setSelected] = useState<string | null>(null);
  const surface = useRef<Surface | null>(null);
  const dragged = useRef<Piece | null>(null);

  // The view moves only once the canvas has the drawing that the move is about.
  const [look, setLook] = useState<{ at: string } | { atAll: true }>();
  useLayoutEffect(() => {
    if (look && "at" in look) surface.current?.reveal(look.at);
    else if (look) surface.current?.fit();
  }, [look]);

  // Why the last thing asked for was not done. It shows until the user does something else.
  const [refusal, refuse] = useState<string | null>(null);
  useLayoutEffect(() => refuse(null), [drawing]);

  function select(key: string | null) {
    refuse(null);
    draft.settle();
    setSelected(key);
  }

  function goTo(key: string | null) {
    select(key);
    if (key) setLook({ at: drawing.edges.find((edge) => edge.key === key)?.from ?? key });
  }

  /** A piece that is not dropped at a place is found one. */
  function add(piece: Piece, droppedAt?: Point) {
    if (!surface.current) return;
    const node = nodeFor(piece, droppedAt ?? freePlace(drawing, selected, surface.current.view()));
    edit((last) => addNode(droppedAt ? last : withEndBelow(last, node.at), node));
    goTo(node.key);
  }

  function connect(from: string, to: string, onError: boolean) {
    const edge = edgeBetween(drawing, from, to, onError);
    const reason = refusalOf(drawing, edge);
    if (reason) {
      refuse(reason);
      return;
    }
    edit((last) => addEdge(last, edge));
    select(edge.key);
  }

  function rearrange(change: (last: Drawing) => Drawing) {
    edit(change);
    setLook({ atAll: true });
  }

  /** Undoing an import or a layout can leave nothing in sight. */
  const travel = (move: () => void) => () => {
    move();
    const before = new Map(drawing.nodes.map(({ key, at }) => [key, at]));
    if (draft.settle().nodes.filter(({ key, at }) => before.get(key) !== at).length > 1)
      setLook({ atAll: true });
  };
  const history = { undo: travel(draft.undo), redo: travel(draft.redo) };

  useShortcuts({
    ...history,
    save() {
      // A name that is still being typed is taken when its field is left.
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      saving.save();
    },
    remove() {
      if (selected) edit((last) => remove(last, selected));
      select(null);
    },
    deselect: () => select(null),
  });

  return (
    <EditingContext.Provider value={{ drawing, edit, goTo, connect, mistakes, components, sites }}>
      <div class="editor">
        <Toolbar
          draft={{ ...draft, ...history }}
          saving={saving}
          checked={checked}
          values={opened.values}
          onRefuse={refuse}
          onLayOut={() => rearrange(laidOut)}
          onImport={({ folder, workflow }) => {
            rearrange(() => drawIn(folder, workflow));
            select(null);
          }}
        />
        <Palette
          components={components}
          onAdd={add}
          onDrag={(piece) => (dragged.current = piece)}
        />
        <div
          class="editor-drawing"
          onDragOver={(event) => dragged.current && event.preventDefault()}
          onDrop={(event) => {
            if (!dragged.current || !surface.current) return;
            event.preventDefault();
            add(dragged.current, surface.current.pointUnder(event));
          }}
        >
          <Canvas
            scene={scene}
            selected={selected}
            surface={surface}
            onSelect={select}
            editing={{
              onConnect: connect,
              onMove(key, at) {
                edit((last) => moveNode(last, key, at));
                select(key);
              },
            }}
          >
            {taskIds(drawing).length === 0 && (
              <p class="editor-hint">
                Drag components here from the palette. To connect two nodes, drag from the dot under
                one to the other.
              </p>
            )}
            <ErrorNotice message={refusal} />
          </Canvas>
        </div>
        <MistakeList checked={checked} />
        <Panel key={selected} selected={selected} />
      </div>
    </EditingContext.Provider>
  );
}
