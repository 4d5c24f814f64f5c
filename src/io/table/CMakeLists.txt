target_sources(raypick_io PRIVATE
  aligner.cpp cell_text.cpp csv_layout.cpp csv_number.cpp csv_reader.cpp csv_record.cpp input.cpp
  npy_header.cpp npy_reader.cpp number_text.cpp output.cpp reader.cpp shape.cpp text_input.cpp
  writer.cpp)
