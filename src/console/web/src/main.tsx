import "./styles/base.css";
import "./styles/controls.css";
import "./styles/surfaces.css";
import { watchAddress } from "./router";

watchAddress();
