import ranks from "gpt-tokenizer/bpeRanks/cl100k_base";
import { encode } from "gpt-tokenizer/encoding/cl100k_base";
import { adapt } from "./adapt.ts";

export default adapt(encode, ranks);
