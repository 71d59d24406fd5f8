export { isWebAddress, type LooseImage, piecesOf, type TextWithImages } from "../core/images/image";
